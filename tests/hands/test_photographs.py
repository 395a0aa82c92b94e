import cv2
import numpy as np
import pytest

from tests.commands import json_lines, refusal
from tests.typists import sitting
from typeguard_daemon.channels.hands.photographs.recogniser import PhotographRecogniser
from typeguard_daemon.channels.hands.photographs.traits import read_hand_photograph
from typeguard_models.simulator.render import render


def photograph(path, seed, skin, take=0, change=lambda image: image):
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), change(next(render(sitting(seed, 0.3, take), skin))))
    return path


def test_compare_scores_every_pair_even_where_no_hand_is_found(tmp_path):
    for name, seed, skin in (("light", 3, (140, 168, 222)), ("dark", 4, (60, 80, 120))):
        photograph(tmp_path / f"gallery/{name}/a.hand.png", seed, skin)
        photograph(tmp_path / f"probes/{name}.hand.jpg", seed, skin, take=1)
    for blank in ("gallery/light/blank.hand.png", "gallery/nobody/blank.hand.png", "probes/blank.hand.png"):
        photograph(tmp_path / blank, 3, (0, 0, 0), change=np.zeros_like)
    lines = json_lines("compare", tmp_path / "gallery", tmp_path / "probes")
    score = {(line["probe"].split(".")[0], line["person"]): line["score"] for line in lines}
    assert score["light", "light"] > score["light", "dark"] > score["light", "nobody"] == score["blank", "dark"] == -100
    assert score["dark", "dark"] > score["dark", "light"]


def test_a_file_that_is_no_picture_is_refused_by_name(tmp_path):
    photograph(tmp_path / "gallery/one/a.hand.png", 3, (140, 168, 222))
    (tmp_path / "bad.hand.jpg").write_text("text")
    assert "bad.hand.jpg cannot be read" in refusal("compare", tmp_path / "gallery", tmp_path / "bad.hand.jpg")


@pytest.mark.parametrize(
    "change", [lambda image: image[:, ::-1], np.rot90, lambda image: cv2.resize(image, None, fx=2.5, fy=2.5)]
)
def test_a_real_hand_matches_itself_mirrored_turned_or_enlarged(dataset, tmp_path, change):
    path, recogniser = next((dataset("photos-hands") / "0000012").glob("right-*")), PhotographRecogniser()
    cv2.imwrite(str(tmp_path / "changed.png"), np.ascontiguousarray(change(cv2.imread(str(path)))))
    template = recogniser.enrol([read_hand_photograph(path)])
    assert recogniser.score([template], [read_hand_photograph(tmp_path / "changed.png")]) > 8


def test_evaluate_probes_with_the_other_hand_and_reports_by_skin(dataset, tmp_path):
    (people := tmp_path / "people").mkdir()
    for person in sorted(dataset("photos-hands").iterdir())[:48:2]:
        (people / person.name).symlink_to(person)
    (report,) = json_lines("evaluate", people, "-o", tmp_path / "report")
    with_both = [person for person in people.iterdir() if any(person.glob("left-*"))]
    assert report["probes"] == sum(len(list(person.glob("right-*"))) for person in with_both)
    assert report["strangers"]["eer"] < 0.15
    assert {f"strangers_with_{third}_hands" for third in ("darker", "middle", "lighter")} < set(report)


def test_two_small_hands_in_a_wide_picture_are_both_found(dataset, tmp_path):
    hand = cv2.imread(str(next((dataset("photos-hands") / "0000012").glob("right-*"))))
    cv2.imwrite(str(tmp_path / "both.png"), np.hstack([hand, hand[:, ::-1]]))
    assert sorted(hand.thumb_on_left for hand in read_hand_photograph(tmp_path / "both.png").hands) == [False, True]
