import random
from itertools import combinations

import pytest

from pytest_rowtether.render.html.diagram import draw
from pytest_rowtether.render.html.labels import Labels
from pytest_rowtether.review.results import Relation


def relation(source, target, field="Next", *, available=True, broken=0):
    return Relation(f"/Game/{source}", field, f"/Game/{target}", True, available, 5, broken)


@pytest.mark.parametrize("seed", range(20))
def test_every_table_and_link_is_drawn_once_and_no_boxes_overlap(seed):
    pick = random.Random(seed).randrange
    count = 1 + pick(45)
    relations = [relation(pick(count), pick(count)) for _ in range(1 + pick(2 * count))]
    links = {(each.table_path, each.target) for each in relations}
    drawings = draw(relations, str)
    assert sorted((edge.source, edge.target) for each in drawings for edge in each.edges if edge.curve) == sorted(links)
    assert sorted(node.path for each in drawings for node in each.nodes) == sorted(set().union(*links))
    for drawing in drawings:
        for node in drawing.nodes:
            assert 0 < node.x < drawing.width - node.width
            assert 0 < node.y < drawing.height - node.height
        for a, b in combinations(drawing.nodes, 2):
            assert a.x + a.width < b.x or b.x + b.width < a.x or a.y + a.height < b.y or b.y + b.height < a.y


def test_fields_share_an_arrow_and_groups_with_faults_come_first():
    fine, broken = relation("A", "B"), [relation("C", "D", broken=1), relation("C", "D", "Other", broken=2)]
    drawings = draw([fine, *broken, relation("E", "F", available=False)], str)
    assert [(edge.state, edge.broken) for each in drawings for edge in each.edges] == [
        ("broken", 3),
        ("unavailable", 0),
        ("intact", 0),
    ]


def test_labels_are_as_short_as_tells_tables_apart():
    paths = ["/Game/A/Items.Items", "/Game/B/Items.Items", "/Mod/B/Items.Items", "/Game/A/Loot.Loot"]
    assert [*map(Labels(paths), paths)] == ["A/Items", "Game/B/Items", "Mod/B/Items", "Loot"]
