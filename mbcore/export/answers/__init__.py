"""How each kind of result is presented. Each module registers its kind with `present`."""
