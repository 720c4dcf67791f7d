"""What `hansang doctor` says of the tools."""

from ..errors import SettingsError
from ..settings import settings
from .toolbox import toolbox


def tools_checkup() -> str:
    """Describe the tools. This blocks while it lists each MCP server's tools, and calls none of them."""
    chosen = settings()
    box = toolbox(chosen, wait_for_all=True)
    if box.faults:
        raise SettingsError(" ".join(f'The MCP server "{name}": {cause}.' for name, cause in box.faults.items()))
    names = ", ".join(box.tools) or "none"
    if unknown := [name for name in chosen.guest_tools if name not in box.names]:
        raise SettingsError(f"HANSANG_GUEST_TOOLS: there is no tool named {', '.join(unknown)}. There are: {names}.")
    if chosen.mode != "generative":
        return f"{names}. These tools need a model: with none, react_agent only searches."
    return f"{names}. Open to guests: {', '.join(toolbox(chosen, for_guest=True).tools) or 'none'}."
