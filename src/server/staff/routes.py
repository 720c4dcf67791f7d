from pathlib import Path

from fastapi import APIRouter

from ..pages import page_routes

router = APIRouter(tags=["Staff"])
router.include_router(page_routes("staff", "staff/static", Path(__file__).parent / "static", is_isolated=True))
