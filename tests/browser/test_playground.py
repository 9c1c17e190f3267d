"""The playground in real JupyterLab, in a window 1280 pixels wide."""

import re

from playwright.sync_api import expect

from tests.browser.lab import pixels, wait_until, write_notebook


def test_it_trains_responds_meanwhile_and_stops_when_told(lab, folder):
    source = "from nncourse.explorers import playground\nshown = playground()\nshown"
    lab.open(write_notebook(folder, "playground", source, "f'{shown.run.history.epochs} so far'"))
    lab.run(lab.cells.first)
    desk = lab.notebook.locator(".nncourse-playground")
    frame, readout = desk.locator(".nncourse-frame"), desk.locator(".nncourse-readout")

    def epoch():
        return int(re.match(r"Epoch (\d+)", readout.inner_text())[1])

    def press(name):
        desk.get_by_role("button", name=name).click()

    before = pixels(frame)
    assert frame.bounding_box()["width"] == 800
    assert desk.evaluate("desk => desk.scrollWidth <= desk.clientWidth")
    press("Play")
    wait_until(lambda: epoch() >= 20, "it had trained")
    assert pixels(frame) != before

    desk.get_by_text("Code for this run").click()
    desk.get_by_label("learning rate").select_option(label="0.03")
    expect(desk.locator("pre")).to_contain_text("trainer.lr = 0.03")
    desk.get_by_label("units 1").select_option(label="7")
    expect(desk.locator("pre")).to_contain_text("[2, 7, 2]")
    lab.run(lab.cells.nth(1))  # the kernel is free for other cells
    expect(lab.cells.nth(1).locator(".jp-OutputArea")).to_contain_text("so far")
    so_far = epoch()
    wait_until(lambda: epoch() > so_far, "it had trained on")

    press("Pause")
    expect(desk.get_by_role("button", name="Play")).to_be_visible()
    stopped = epoch()
    lab.page.wait_for_timeout(500)
    assert epoch() == stopped
    press("Step")
    expect(readout).to_contain_text(f"Epoch {stopped + 1} ")
