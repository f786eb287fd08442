"""The content files that earlier releases shipped, so that a reload can tell them from an operator's."""

import hashlib

DIGEST_DIGITS = 16
# The start of each file's SHA-256.
DIGESTS = {
    # 0.1.0
    "e6115021f18ab46c",  # bases.toml
    "3cb486a33a896b87",  # dialogue.toml
    "c00caf861303c064",  # enemies.toml
    "bc891d477709985f",  # items.toml
    "fd892db9a55b50cc",  # land.toml
    "243571b06558c04b",  # loot.toml
    "a661cabeffe96585",  # quests.toml
    "1dfb26ca01f2ae3c",  # rules.toml
    "bf4c60dc9112ce40",  # shops.toml
    "137a64de437caa10",  # sites.toml
    "c2523ad48797d09b",  # tiles.toml
    "dad3c6ffaf0de9b8",  # triggers.toml
    "1db94aec6a165d86",  # turrets.toml
}


def was_released(text: bytes) -> bool:
    return hashlib.sha256(text).hexdigest()[:DIGEST_DIGITS] in DIGESTS
