from tests.links import marsh


def test_import_returns_when_linked_and_export_writes_the_key(installation, tmp_path):
    for name, text in (marsh.FILES | {"links.tab": marsh.GOLD}).items():
        path = tmp_path / "marsh" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    assert (
        "3 by gold links, 2 only proposed and 0 not" in installation.run("import", "marsh", tmp_path / "marsh").stdout
    )
    installation.run("export", "marsh", tmp_path / "key")
    assert (tmp_path / "key" / "links.tab").read_text().startswith("EL1\tE1\tPER\t1.0")
    assert "5 by gold links" in installation.run("import", "again", tmp_path / "key").stdout
