"""The time zone and the locale under which an SDK is called.

A CI runner is on UTC and in English, where code that leans on the machine looks right. So no call is made
there.
"""

import os
from pathlib import Path

from msgspec import Struct

#: glibc's own UTF-8 locale, which is there even where no other is installed.
_BUILT_IN_LOCALES = "C.[uU][tT][fF]*8"


class ZoneAndLocale(Struct, frozen=True):
    zone: str
    locale: str

    def __str__(self) -> str:
        return f"TZ={self.zone} LC_ALL={self.locale}"

    def variables(self, scratch: Path) -> dict[str, str]:
        """The variables that give a process this zone and locale. They name a folder in ``scratch``.

        The JVM and Node have their own data on each locale, and need only its name. But the C library must
        find a locale of that name, or it falls back to ASCII. So the name is linked to its built-in one.
        """
        locales = scratch / "locales"
        locales.mkdir(exist_ok=True)
        for built_in in Path("/usr/lib/locale").glob(_BUILT_IN_LOCALES):
            if not os.path.lexists(locales / self.locale):
                (locales / self.locale).symlink_to(built_in)
        return {"TZ": self.zone, "LANG": self.locale, "LC_ALL": self.locale, "LOCPATH": str(locales)}


#: East of Greenwich by 12:45, in Turkish, where the small letter of I has no dot.
FIRST = ZoneAndLocale("Pacific/Chatham", "tr_TR.UTF-8")
#: West of Greenwich by 3:30, in Arabic, which has other digits.
SECOND = ZoneAndLocale("America/St_Johns", "ar_EG.UTF-8")
