"""Print the C fragments of a page as one program."""

import re
import sys
from pathlib import Path

print("#include <weft/weft.h>\n#include <stdio.h>\n#include <string.h>\nint main(void) {")
print(r'const char *text = "define i32 @square(i32 %x) {\n %y = mul i32 %x, %x\n ret i32 %y\n}";')
for fragment in re.findall(r"```c\n(.*?)```", Path(sys.argv[1]).read_text(), re.DOTALL):
    print("{\n" + fragment + "}")
print("}")
