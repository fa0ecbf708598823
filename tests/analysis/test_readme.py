from devmem.analysis.readme import introduction

INSTRUCTIONS = "## Installing\n\nOnce it is installed, import it like this:\n"


def test_installation_steps_are_no_description_of_the_project():
    pitch = "A small shop that sells warm socks."
    assert introduction(f"# Shop\n\n{pitch}\n\n{INSTRUCTIONS}") == pitch
    assert introduction(f"# Shop\n\n{INSTRUCTIONS}") == ""


def test_a_release_notice_is_no_description_of_the_project():
    pitch = "A small shop that sells warm socks."
    assert introduction(f"# Shop\n\nWe are happy to announce Shop 2.0!\n\n{pitch}\n") == pitch


def test_a_description_may_open_with_code_but_is_no_row_of_links():
    links = "[How to install](#a) • [How to use](#b)"
    pitch = "`shop` sells socks that match `*WARM*`."
    assert introduction(f"# Shop\n\n{links}\n\n{pitch}\n") == pitch
