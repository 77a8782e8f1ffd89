"""Letters of other alphabets that pass for Latin ones."""

LATIN_OF = {
    **dict(zip("авсԁеһніјкӏмпорԛгѕтѵԝху", "abcdehhijklmnopqrstvwxy", strict=True)),  # Cyrillic
    **dict(zip("αβϲεηικμνορτυχγ", "abcenikmvoptuxy", strict=True)),  # Greek
    **dict(zip("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ", "abcdefghijklmnoprstuvwyz", strict=True)),  # small capitals
    **dict(zip("ıɡɑøł", "igaol", strict=True)),
}
_CAPITALS = {letter.upper(): latin.upper() for letter, latin in LATIN_OF.items() if not letter.upper().isascii()}
_TO_LATIN = str.maketrans(_CAPITALS | dict(zip("ΗΝΥ", "HNY", strict=True)) | LATIN_OF)


def in_latin(text: str) -> str:
    """Return the text with Latin letters for their look-alikes, and every character at the same position."""
    return text if text.isascii() else text.translate(_TO_LATIN)
