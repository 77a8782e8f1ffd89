PHONE_SCREEN, DESKTOP = {"width": 390, "height": 844}, {"width": 1440, "height": 900}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)
