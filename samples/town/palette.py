"""The town's materials."""

from model import Material

COBBLES = Material("cobbles", "a39c98", "cobbles", 2.6)
PAVING = Material("paving", "cfc3b0", "flags", 2.4)
STONE = Material("stone", "d9cbb0", "flags", 1.6)
BRICK = Material("brick", "c0684a", "bricks", 1.6)
CLAY_ROOF = Material("clay roof", "d0673f", "tiles", 2.4)
SLATE_ROOF = Material("slate roof", "667488", "tiles", 2.4)
BOARDS = Material("boards", "c08d58", "planks", 1.8, roughness=0.5)
OAK = Material("oak", "a9743f", roughness=0.6)
WALNUT = Material("walnut", "5f3d28", roughness=0.6)
IRON = Material("iron", "2c3138", roughness=0.4)
WHITE = Material("white", "f4efe4")
WATER = Material("water", "58a9c9", roughness=0.2)
LAMPLIGHT = Material("lamplight", "ffe2a0", glow=1)
UNSEEN = Material("unseen", "80ff80")  # of portals and bounds, which pcz does not draw

RED, TEAL, NAVY, GOLD, MOSS, PINK = (
    Material("red", "c4463a"),
    Material("teal", "2c8583"),
    Material("navy", "35527d"),
    Material("gold", "e8b340"),
    Material("moss", "527f42"),
    Material("pink", "e87f9a"),
)
BRIGHTS = [RED, TEAL, GOLD, NAVY, WHITE, MOSS]
LEAVES = [MOSS, Material("leaves", "6f9e40"), Material("young leaves", "93b548")]

OCHRE, ROSE, SKY, SAGE, CREAM = (
    Material("ochre plaster", "ecbf68"),
    Material("rose plaster", "e39c88"),
    Material("sky plaster", "93b9cc"),
    Material("sage plaster", "a9bd92"),
    Material("cream plaster", "f0e2c4"),
)
