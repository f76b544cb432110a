def test_a_note_reaches_a_turn_and_the_page(ada, browse, work):
    ada.turn("Remember that my oven shows Celsius.")
    assert "Celsius" in ada.turn("How hot for bread?")["standing"]
    work()
    assert "Celsius" in browse(ada, "/settings/memory/").content()
