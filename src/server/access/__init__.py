"""Who gets in. `gate` stands before every route; `auth` tells the engine what each caller may see."""
