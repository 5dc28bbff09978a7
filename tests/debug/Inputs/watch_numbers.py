"""Runs in gdb: steps by instructions until is_done, and checks that each nK that `several` shows holds K."""

import gdb


def numbers_shown():
    frame = gdb.newest_frame()
    while frame.name() != "several":
        frame = frame.older()
    for number in range(1, 10):
        variable = frame.read_var(f"n{number}")
        if not variable.is_optimized_out:
            if int(variable["value"]) != number:
                print(f"wrong: n{number} at {frame.pc():#x}")
            yield f"n{number}"


gdb.execute("set suppress-cli-notifications on")
ever = set()
while not gdb.parse_and_eval("is_done"):
    shown = list(numbers_shown())
    ever.update(shown)
    gdb.execute("stepi")
print("shown:", *sorted(ever))
print("after the last call:", *shown)
