"""Writes loops that hold one long chain of operations on their counter."""

from pathlib import Path

LENGTH = 30000
CHAINS = {
    "sum": ["add i64 {}, %m"],
    "product": ["mul i64 {}, %m"],
    "polynomial": ["mul i64 {}, %m", "add i64 {}, %n"],
    "widths": ["trunc i64 {} to i32", "add nsw i32 {}, %k", "sext i32 {} to i64", "add i64 {}, %m"],
}
INDICES = {"sum": 0}

for name, steps in CHAINS.items():
    chain = "\n".join(f"%v{i + 1} = {steps[i % len(steps)].format(f'%v{i}')}" for i in range(LENGTH))
    Path(f"{name}.ll").write_text(f"""define void @f(ptr %p, i64 %n, i64 %m, i32 %k) {{
entry:
  br label %loop
loop:
  %v0 = phi i64 [ 0, %entry ], [ %next, %loop ]
  {chain}
  %address = getelementptr i64, ptr %p, i64 %v{INDICES.get(name, LENGTH)}
  store i64 %v{LENGTH}, ptr %address
  %next = add nuw i64 %v0, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}}
""")
