"""Names for a leaderboard that is shown in class. Without the key, an id does not lead to one."""

import hmac

from foldlab.lab import Lab

COLOURS = (
    "Amber Azure Bronze Cobalt Copper Coral Crimson Ebony Emerald Fern Garnet Hazel Indigo Ivory "
    "Jade Lilac Maple Mint Moss Ochre Olive Opal Pearl Plum Ruby Russet Saffron Sage Silver Slate "
    "Teal Violet"
)
BIRDS = (
    "Avocet Bittern Condor Crane Curlew Egret Falcon Finch Gannet Heron Ibis Jay Kestrel Kite "
    "Lark Linnet Merlin Oriole Osprey Owl Pelican Petrel Plover Puffin Quail Raven Robin Starling "
    "Swift Tern Toucan Wren"
)


def pseudonym(lab: Lab, student: str) -> str:
    """One of nine million, so that it need not depend on who else is in the class."""
    about = f"pseudonym/{lab.name}/{student}".encode(errors="replace")
    digest = hmac.digest(lab.key.encode(), about, "sha256")
    colours, birds = COLOURS.split(), BIRDS.split()
    number = 1000 + int.from_bytes(digest[2:8]) % 9000
    return f"{colours[digest[0] % len(colours)]} {birds[digest[1] % len(birds)]} {number}"
