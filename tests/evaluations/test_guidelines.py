def test_each_edit_is_a_version_and_old_ones_stay_readable(admin, assessor):
    admin.post("edit-guidelines", text="Be *strict*.", based_on=1)
    admin.post("edit-guidelines", text="Be *strict*.\r\n", based_on=2)
    admin.post("edit-guidelines", text="Be kind.", based_on=2)
    latest = assessor.read("guidelines").context
    assert (latest["guideline"].version, latest["changes"]) == (3, [("-", "Be *strict*."), ("+", "Be kind.")])
    assert "Be <em>strict</em>." in assessor.read("guidelines-version", 2).text


def test_an_edit_of_an_old_version_is_handed_back_unsaved(empty, admin):
    admin.post("edit-guidelines", text="First.", based_on=1)
    page = admin.post("edit-guidelines", text="Second.", based_on=1)
    assert "while you were editing" in page.text
    assert "Second." in page.text
    assert empty.guidelines.latest("version").text == "First."
