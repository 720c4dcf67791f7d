"""Converts any menu to one plain sheet, which the owner checks and keeps.

The files are loaded as text (`sources`). Our own rules read them, or a model transcribes them (`transcript`) and code
verifies the result (`verification`). Cells to check get a remark (`remarks`), and the sheet is written (`sheet`).
"""
