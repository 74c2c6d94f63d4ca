from generate.outputs import outputs

from support.sandbox import PROJECT_ROOT

for path, text in outputs().items():
    (PROJECT_ROOT / path).write_text(text, encoding="utf-8")
    print(f"wrote {path}")
