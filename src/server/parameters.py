"""Request parameters that several routes share."""

from typing import Annotated

from fastapi import Path

RESTAURANT_NAME = r"^[\w-]{1,64}$"

RestaurantName = Annotated[str, Path(pattern=RESTAURANT_NAME, description="The name of the restaurant's menu.")]
