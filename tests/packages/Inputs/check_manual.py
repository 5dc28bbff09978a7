"""Compare docs/weft.1.in with the help of each command, and with the variables that the sources read."""

import re
import subprocess
import sys
from pathlib import Path

weft, root = sys.argv[1], Path(sys.argv[2])
page = (root / "docs/weft.1.in").read_text().replace("\\-", "-")


def terms_of(section):
    text = page.split(f"\n.SH {section}\n")[1].split("\n.SH ")[0]
    return "\n".join(re.findall(r"^\.TP\n(.*)", text, re.MULTILINE))


def options_in(text):
    return {name.removesuffix("N") for name in re.findall(r'(?:^|[\s"])--?([a-zA-Z][\w-]*)', text)}  # As in -jN.


def help_of(*command):
    return subprocess.check_output([weft, *command, "--help"], text=True)


def compare(kind, in_program, in_page):
    assert in_program, f"found no {kind}"
    assert in_program == in_page, f"{kind}: missing {in_program - in_page}, stale {in_page - in_program}"


commands = set(re.findall(r"weft ([a-z+]+)", help_of().split("\nEach ")[0]))
compare("commands", commands, set(re.findall(r"weft ([a-z+]+)", terms_of("COMMANDS"))))

# After its own paragraph, the help of cc is clang's.
helps = [help_of(name).split("\n\n")[0] if name in ("cc", "c++") else help_of(name) for name in commands]
compare("options", options_in("\n".join([help_of(), *helps])), options_in(terms_of("OPTIONS")))

sources = "".join(path.read_text() for path in (root / "src").rglob("*.c"))
variables = set(re.findall(r'getenv\("(WEFT_\w+)', sources))
compare("variables", variables, set(re.findall(r"WEFT_\w+", terms_of("ENVIRONMENT"))))
