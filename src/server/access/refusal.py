"""The one shape of every refusal."""

from starlette.responses import JSONResponse

STATUS = {
    "no_credentials": 401,
    "bad_token": 401,
    "no_key": 403,
    "other_site": 403,
    "forbidden": 403,
    "not_public": 403,
    "no_anonymous_guests": 403,
    "bad_table_code": 403,
    "not_found": 404,
    "busy": 409,
    "already_done": 409,
    "conflict": 409,
    "no_storage": 409,
    "too_long": 413,
    "too_large": 413,
    "bad_input": 422,
    "malformed": 422,
    "unknown_option": 422,
    "guest_limit": 429,
    "server_limit": 429,
    "unavailable": 503,
}


class Refusal(Exception):
    """`code` is for programs, and `detail` for people."""

    def __init__(self, code: str, detail: str, retry_after: int | None = None) -> None:
        super().__init__(detail)
        self.code, self.detail, self.retry_after = code, detail, retry_after

    def response(self) -> JSONResponse:
        # A refusal holds nothing private, and a page on another site can't act on one that it may not read.
        headers = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "Retry-After"}
        if self.retry_after:
            headers["Retry-After"] = str(self.retry_after)
        if STATUS[self.code] == 401:
            headers["WWW-Authenticate"] = "Bearer"
        return JSONResponse({"code": self.code, "detail": self.detail}, STATUS[self.code], headers)


def busy() -> Refusal:
    return Refusal("busy", "This thread is still answering. Your message was not kept: send it again after the reply.")


def unavailable() -> Refusal:
    return Refusal("unavailable", "The server can't take messages just now. Try again shortly.", 5)
