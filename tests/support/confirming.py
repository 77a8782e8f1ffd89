"""Answering the page that asks before something that cannot be undone."""


def confirm(person, page):
    """Presses the one button of a confirmation page."""
    assert page.main.find(id="confirmation"), page.text
    return person.submit(page.submission(page.main.select_one("#confirmation button").get_text(strip=True)))


def press_and_confirm(person, url, label, /, **typed):
    return confirm(person, person.press(url, label, **typed))
