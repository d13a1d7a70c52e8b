"""Grey textures that repeat, for a material's colour to multiply."""

import random
import struct
import zlib
from typing import Callable

SIDE = 128


def noise(*key: int) -> float:
    return random.Random(repr(key)).random()


def courses(width: int, height: int, joint: float, variety: float) -> Callable[[int, int], float]:
    """Blocks of so many pixels, in staggered rows."""

    def brightness(x: int, y: int) -> float:
        row, down = divmod(y, height)
        column, across = divmod((x + row % 2 * width // 2) % SIDE, width)
        if down == 0 or across == 0:
            return joint
        return (1 - variety * noise(row, column)) * (0.93 if down == height - 1 else 1)

    return brightness


def roof_tiles(x: int, y: int) -> float:
    return courses(16, 16, 0.55, 0.2)(x, y) * min(1, 0.68 + y % 16 / 28)


PATTERNS = {
    "bricks": courses(32, 8, 0.7, 0.18),
    "cobbles": courses(16, 8, 0.66, 0.2),
    "flags": courses(64, 32, 0.72, 0.09),
    "planks": courses(128, 16, 0.6, 0.16),
    "tiles": roof_tiles,
}


def png(name: str) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(
        bytes([0, *(round(255 * PATTERNS[name](x, y)) for x in range(SIDE))]) for y in range(SIDE)
    )
    header = b"IHDR" + struct.pack(">IIBBBBB", SIDE, SIDE, 8, 0, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress(rows, 9)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(pixels) + chunk(b"IEND")
