"""What a target of `show` is taken for."""


def test_a_branch_wins_over_a_program_of_its_name(devmem, bare_repo):
    commit = bare_repo.commit("Start", {"main": b"\x7fELF\0", "NOTES": "Odd socks\n"})

    assert devmem.json("show", "main")["commit"] == commit
    assert "not UTF-8" in devmem("show", "./main", status=1).stderr
    assert "Odd socks" in devmem("show", "NOTES").stdout


def test_a_file_in_a_folder_of_devmemory_is_found_from_anywhere(devmem, bare_repo):
    bare_repo.write({"src/a.py": "", "README.md": "# Shop\n"})
    devmem.remember("euros", "Prices are whole euros")

    assert "whole euros" in devmem("show", "memory/euros.md", cwd=bare_repo.path / "src").stdout
    devmem("show", "../README.md", status=1)
