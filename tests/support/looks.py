"""What every page must pass, whatever it shows."""

from axe_playwright_python.base import AXE_SCRIPT

PHONE = {"width": 375, "height": 740}
FAULTS = """async () => {
    for (const motion of document.getAnimations()) if (motion instanceof CSSTransition) motion.finish();
    return (await axe.run({resultTypes: ["violations"]})).violations
        .filter(fault => ["serious", "critical"].includes(fault.impact))
        .flatMap(fault => fault.nodes.map(node => `${fault.help}: ${node.html}`));
}"""
OVERHANG = """() => Math.max(...[document.documentElement, ...document.querySelectorAll("dialog[open]")]
    .map(box => box.scrollWidth - box.clientWidth))"""


def assert_usable(page):
    """axe finds nothing serious and nothing scrolls sideways: as the page is, and in the dark at 375 px."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    size = page.viewport_size
    for scheme, viewport in (("light", size), ("dark", PHONE)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(viewport)
        faults = page.evaluate(FAULTS)
        assert not faults, f"{page.url} in {scheme}: {faults}"
        assert page.evaluate(OVERHANG) <= 0, f"{page.url} scrolls sideways at {viewport['width']} px"
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(size)
