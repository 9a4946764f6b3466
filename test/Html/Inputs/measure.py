"""measure.py PAGE...: lays each page out in headless Chromium, and prints what it measures."""

import os
import re
import subprocess
import sys
from pathlib import Path

PROBE = """<script>
const pictures = [...document.querySelectorAll("svg")];
const box = (element) => element.getBoundingClientRect();
const empty = pictures.filter((each) => box(each).width < 100 || box(each).height < 10);
const cut = [...document.querySelectorAll("svg text")].filter((label) => {
  const [inner, outer] = [box(label), box(label.ownerSVGElement)];
  return inner.left < outer.left - 2 || inner.right > outer.right + 2;
});
const root = document.documentElement;
document.title = `${pictures.length} pictures, ${empty.length} empty, ${cut.length} labels cut off, ` +
  `${root.scrollWidth - root.clientWidth} pixels too wide`;
</script>"""
CHROMIUM = [
    *("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--user-data-dir=profile"),
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]

for page in sys.argv[1:]:
    probed = Path("probed.html").resolve()
    probed.write_text(Path(page).read_text().replace("<meta http-equiv", "<meta name") + PROBE)
    for width in (1280, 500):
        command = [*CHROMIUM, f"--window-size={width},900", "--dump-dom", probed.as_uri()]
        document = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL, timeout=120)
        print(f"{page} at {width}:", re.search("<title>(.*?)</title>", document)[1])
