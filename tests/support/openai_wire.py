"""A scripted reply in the shape of each OpenAI API, whole or as (event, tokens in it) pairs."""

import json
import math
import re


def tokens_in(text):
    """Four bytes a token is near enough for English and Korean alike."""
    return math.ceil(len(text.encode()) / 4)


class _Wire:
    def __init__(self, request, reply, id_):
        self.reply, self.id, self.model = reply, id_, request["model"]
        self.calls = [
            (f"call_{id_}{n}", name, json.dumps(arguments, ensure_ascii=False))
            for n, (name, arguments) in enumerate(reply.calls)
        ]
        self.words = re.findall(r"\s*\S+", reply.text)
        prompt = [request.get(part) for part in ("messages", "input", "tools", "response_format", "text")]
        self.input_tokens = tokens_in(json.dumps([part for part in prompt if part], ensure_ascii=False))
        self.output_tokens = tokens_in(reply.text + "".join(name + arguments for _, name, arguments in self.calls))


class ChatCompletions(_Wire):
    def whole(self):
        message = {"role": "assistant", "content": self.reply.text or None, "refusal": self.reply.refusal}
        if self.calls:
            message["tool_calls"] = self._tool_calls()
        return self._envelope("chat.completion", message=message, finish_reason=self._ending()) | self._usage()

    def stream(self):
        def chunk(finish_reason=None, **delta):
            return self._envelope("chat.completion.chunk", delta=delta, finish_reason=finish_reason)

        yield chunk(role="assistant", refusal=self.reply.refusal), 0
        for word in self.words:
            yield chunk(content=word), len(word.encode()) / 4
        if self.calls:
            yield chunk(tool_calls=self._tool_calls()), self.output_tokens
        yield chunk(self._ending()), 0
        yield chunk() | {"choices": []} | self._usage(), 0

    def _envelope(self, kind, **choice):
        return {"id": self.id, "object": kind, "created": 0, "model": self.model, "choices": [{"index": 0, **choice}]}

    def _tool_calls(self):
        return [
            {"index": n, "id": id_, "type": "function", "function": {"name": name, "arguments": arguments}}
            for n, (id_, name, arguments) in enumerate(self.calls)
        ]

    def _ending(self):
        return "length" if self.reply.cut_off else "tool_calls" if self.calls else "stop"

    def _usage(self):
        counts = {"prompt_tokens": self.input_tokens, "completion_tokens": self.output_tokens}
        return {"usage": counts | {"total_tokens": sum(counts.values())}}


class Responses(_Wire):
    def whole(self):
        counts = {"input_tokens": self.input_tokens, "output_tokens": self.output_tokens}
        return {
            "id": f"resp_{self.id}",
            "object": "response",
            "created_at": 0,
            "model": self.model,
            "status": "incomplete" if self.reply.cut_off else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if self.reply.cut_off else None,
            "output": self._output(),
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
            "usage": counts
            | {
                "total_tokens": sum(counts.values()),
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
                "output_tokens_details": {"reasoning_tokens": 0},
            },
        }

    def stream(self):
        whole = self.whole()
        yield {"type": "response.created", "response": whole | {"status": "in_progress", "output": []}}, 0
        for n, item in enumerate(whole["output"]):
            at = {"output_index": n, "item_id": item["id"], "content_index": 0}
            yield {"type": "response.output_item.added", "item": item | {"content": [], "arguments": ""}, **at}, 0
            if item["type"] == "function_call":
                yield {"type": "response.function_call_arguments.delta", "delta": item["arguments"], **at}, 1
            elif self.reply.refusal:
                yield {"type": "response.refusal.done", "refusal": self.reply.refusal, **at}, 1
            for word in self.words:
                yield {"type": "response.output_text.delta", "delta": word, **at}, 1
        yield {"type": f"response.{whole['status']}", "response": whole}, 0

    def _output(self):
        if self.calls:
            return [
                {"type": "function_call", "id": f"fc_{id_}", "call_id": id_, "name": name, "arguments": arguments}
                for id_, name, arguments in self.calls
            ]
        part = {"type": "output_text", "text": self.reply.text, "annotations": []}
        if self.reply.refusal:
            part = {"type": "refusal", "refusal": self.reply.refusal}
        return [{"type": "message", "id": f"msg_{self.id}", "role": "assistant", "content": [part]}]
