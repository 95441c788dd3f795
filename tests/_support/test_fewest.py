"""Finding the few items that matter."""

from harness._support.fewest import fewest


def test_fewest_keeps_just_the_items_that_matter():
    assert fewest(range(100), lambda items: {17, 80} <= set(items)) == [17, 80]
