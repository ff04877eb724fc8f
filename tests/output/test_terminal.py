from skillgraph.output.terminal import painter, table


def test_columns_line_up_whatever_the_colour_or_the_script():
    red = painter(True)("ab", "red")
    assert table([(red, "1"), ("审查", "100"), ("e\u0301", "")], right=[1]) == [
        f"{red}      1",
        "审查  100",
        "e\u0301",
    ]
