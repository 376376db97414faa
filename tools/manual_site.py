"""MkDocs hooks. The README and the changelog become pages, and a link to any other file of the clone its path."""

import re
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).resolve().parents[1]
PAGES = {"README.md": "index.md", "CHANGELOG.md": "changelog.md"}


def on_files(files, config):
    for source, page in PAGES.items():
        text = re.sub(r"\]\((?!http|#)", "](../", (ROOT / source).read_text("utf-8")).replace("](../docs/", "](")
        files.append(File.generated(config, page, content=text))
    return files


def on_page_markdown(markdown, **_):
    def rewritten(link: re.Match) -> str:
        text, path = link.groups()
        if path in PAGES:
            return f"[{text}]({PAGES[path]})"
        return text if path in text else f"{text} (`{path}`)"

    return re.sub(r"\[([^\]]*)\]\(\.\./([^)]*)\)", rewritten, markdown)
