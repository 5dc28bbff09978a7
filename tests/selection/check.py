#!/usr/bin/python3
"""Run instances of every lower, combine, select, expand and tidy rule against the IR's meaning, and report the rules
that never fire. See docs/testing.md."""

import argparse
import fnmatch
import gc
import sys
from functools import partial
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ("support", "lower/Inputs")]
import harness  # noqa: E402
from harness import Failure  # noqa: E402
from instances import canary, instances_of  # noqa: E402
from rule_text import SHARED_PHASES, Spellings, read_rules  # noqa: E402
from targets import GUARD, TARGETS, size_of, types_for  # noqa: E402
from typings import listed_name, width  # noqa: E402


def make_instances(target, rules, spellings, options):
    instances = []
    for rule in rules:
        if rule.word not in target.words:
            continue
        if target.name == "nvptx" and rule.pattern.op == "addrspacecast":  # Here it changes the bits.
            continue
        try:
            instances += instances_of(rule, spellings, types_for(rule.word, target), rule.word != "expand",
                                      options.seed, options.effort)
        except Failure as failure:
            raise Failure(f"{rule}: {failure}") from None
    return instances


def fault_in(instance, sample, result):
    """A description, or None."""
    count, size = instance.result.type.count, width(instance.result.type) // 8
    for lane in range(count):
        actual = int.from_bytes(result[lane * size:(lane + 1) * size], "little")
        if not instance.allows(sample * count + lane, actual):
            operands = "".join(f"  {operand.name}: {' '.join(f'{bits:x}' for bits in operand.samples()[sample])}\n"
                               for operand in instance.operands)
            return f"lane {lane} is {actual:x}, not {instance.result.lanes[sample * count + lane]:x}\n{operands}"
    return None if result[size_of(instance.result):] == GUARD else "it writes past its result\n"


def note_firings(report, cpu, names, instances, fired):
    """A rule counts only in its own instances, and only in those that define some of their result."""
    firings = set(report.splitlines())
    for name, instance in zip(names, instances):
        rule = instance.rule
        if f"{name} {rule.name}" in firings and any(lane is not None for lane in instance.result.lanes):
            fired.setdefault(rule, set()).update(
                (variable, listed_name(instance.typing[variable], *listed)) for variable, *listed in rule.type_lists
                if not instance.typing[variable].lanes or instance.typing[variable].bits <= cpu.vector_bits)


def wrong_rules(results, names, instances):
    """Describes one wrong instance of each."""
    faults = {}
    for number, sample, result in results:
        instance = instances[number]
        if instance.rule not in faults and (fault := fault_in(instance, sample, result)):
            faults[instance.rule] = f"{instance.rule}: {fault}{instance.text(names[number])}"
    if not faults.pop(instances[-1].rule, None):
        raise Failure("the instance that is wrong on purpose went unnoticed")
    return list(faults.values())


def check_batch(target, cpus, folder, names, instances, fired, weft):
    for cpu in cpus:
        flags = [f"{flag[1:]}=true" for flag in harness.VERIFY] + [flag[1:] for flag in cpu.flags]
        report = harness.run(Path(weft).with_name("compile_instances"), "instances.ll", f"{cpu.name}.o", *flags,
                             cwd=folder)
        note_firings(report, cpu, names, instances, fired)
    faults = [f"{name}: {fault}" for name, results in target.run(cpus, folder, instances, weft).items()
              for fault in wrong_rules(results, names, instances)]
    if faults:
        raise Failure(f"{len(faults)} rules have wrong instances in {folder}\n{''.join(faults)}")


def check_firings(rules, fired):
    idle = []
    for rule in rules:
        unseen = [name for variable, names, _ in rule.type_lists for name in names
                  if (variable, name) not in fired.get(rule, ())]
        if rule not in fired or unseen:
            idle.append(f"{rule} never fires" + f" for {' '.join(unseen)}" * (rule in fired))
    print(f"{len(rules) - len(idle)} of {len(rules)} rules fire, for every type that they list")
    if idle:
        raise Failure("delete these, or lead to them in spellings.rules\n" + "\n".join(idle))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", metavar="RULE", help="names or shell patterns (default: all)")
    parser.add_argument("--target", action="append", choices=[target.name for target in TARGETS])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--effort", type=int, default=1, help="multiplies the choices of constants")
    harness.add_common_options(parser)
    options = parser.parse_args()

    targets = [target for target in TARGETS if target.name in (options.target or [target.name])]
    everything, spellings = read_rules(), Spellings()
    if stale := spellings.of_rules.keys() - {(rule.word, rule.name) for rule in everything}:
        sys.exit(f"spellings.rules has instances of no rule: {stale}")
    rules = [rule for rule in everything
             if any(fnmatch.fnmatch(rule.name, pattern) for pattern in options.rules or ["*"])]
    cases, fired = [], {}
    gc.disable()  # It would search the samples again and again, and there are no cycles to find.
    for target in targets:
        try:
            instances = make_instances(target, rules, spellings, options)
        except Failure as failure:
            sys.exit(str(failure))
        if not instances:
            continue
        print(f"{target.name}: {len(instances)} instances", flush=True)
        instances.append(canary())
        names = [f"{instance.rule.name.replace('-', '_')}_{number}" for number, instance in enumerate(instances)]
        folder = Path(options.weft).parent / "selection" / target.name
        folder.mkdir(parents=True, exist_ok=True)
        declarations = sorted(set().union(*(instance.declarations for instance in instances)))
        (folder / "instances.ll").write_text("\n".join([
            *(instance.text(name) for name, instance in zip(names, instances)), *declarations,
            target.appendix(names, instances)]))
        target.prepare(folder, names, instances)
        cases += [(" and ".join(cpu.name for cpu in cpus),
                   partial(check_batch, target, cpus, folder, names, instances, fired, options.weft))
                  for cpus in target.batches]
    # With only some targets, the shared rules need not fire.
    judged = [rule for rule in rules if not options.target or
              any(rule.word in target.words and rule.word not in SHARED_PHASES for target in targets)]
    harness.run_cases(cases, options.jobs, ("firings", partial(check_firings, judged, fired)))


if __name__ == "__main__":
    main()
