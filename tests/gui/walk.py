"""xdotool goes through a wizard that runs as its own process, by keyboard alone."""

from tests.gui.desk import until
from tests.gui.wizards import PROSE


def go_on(desk, step):
    desk.wait_for_page(step=step, ready=True)
    desk.xdotool("key", "alt+c")


def write_until_ready(desk, step):
    for word in (PROSE * 60).split():
        if desk.wait_for_page(step=step)["ready"]:
            return
        desk.press(f"{word} ")
    raise AssertionError(f"{step} never had enough")


def walk_to_camera(desk):
    until(lambda: desk.window("Set up TypeGuard"), "the wizard")
    desk.xdotool("windowactivate", "--sync", desk.window("Set up TypeGuard"), "key", "alt+a")
    for step in ("Welcome", "Permissions"):
        go_on(desk, step)
    desk.wait_for_page(step="Camera", ready=True)


def walk_through(desk, at_camera=lambda: None):
    walk_to_camera(desk)
    at_camera()
    go_on(desk, "Camera")

    page = desk.wait_for_page(step="Sentences", recording=True)
    while page["step"] == "Sentences":
        prompt = page["prompt"]
        desk.press(prompt)
        desk.xdotool("key", "Return")
        until(lambda prompt=prompt: desk.wait_for_page()["prompt"] != prompt, "the next sentence")
        page = desk.wait_for_page()
    for step in ("Free typing", "Try it"):
        desk.wait_for_page(step=step)
        write_until_ready(desk, step)
        go_on(desk, step)

    desk.wait_for_page(step="Test lock")
    desk.xdotool("key", "alt+l")
    desk.unlock()
    desk.wait_for_page(busy=False)
    desk.xdotool("key", "alt+y")
    go_on(desk, "Test lock")
    desk.wait_for_page(step="Finish")
    desk.xdotool("key", "alt+p", "Return")
    go_on(desk, "Done")
