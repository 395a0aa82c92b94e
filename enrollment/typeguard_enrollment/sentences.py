"""What people are asked to type. The first eight use every letter, every digit and the common punctuation."""

from difflib import SequenceMatcher

SENTENCES = (
    "The baker gave my quiet fox a dozen jam rolls to keep it warm.",
    "Please bring 12 plums, 30 figs and 45 limes to the next market.",
    "Why does Victor's old jeep squeak when it zigzags up the hill?",
    "Our train leaves at 6:47, so meet me by platform 8 or 9.",
    "Six lazy cows watched a well-known judge quickly fix the gate.",
    "I packed the maps; you can bring the tent and/or some rope.",
    '"What a view!" said Maya (who had not yet seen the other side).',
    "Nobody expected the frozen lake to give way just before March.",
    "There is nothing in the kitchen that a good soup would not mend.",
    "She thought that the meeting had been moved to Thursday morning.",
    "A box of equal parts arrived with the wrong size of every joint.",
    "When the rain stops, we should walk down to the harbour again.",
    "He wrote the address on his hand and then washed the dishes.",
    "Most of the people in our street have never heard the bell ring.",
    "Could you send me the first draft before the end of the week?",
    "The museum keeps its oldest clock in a room without windows.",
    "My uncle grows 250 kinds of pepper and cannot eat any of them.",
    "It took the whole afternoon to explain the rules of the game.",
    "We found a jar of bronze keys behind the quilt in the attic.",
    "Every evening the ferry brings a few more visitors than it takes.",
    "They painted the door green because the blue had all been sold.",
    "If the printer jams again, try talking to it in a kinder voice.",
    "The quiz had 18 questions, and only 7 were about geography.",
    "Our neighbour is teaching her parrot to answer the telephone.",
    "A long queue formed outside, though no one knew what it was for.",
    "Remember to water the tomatoes while we are away in June.",
    "The library will stay open late for the rest of the winter.",
    "Just as the music began, a small dog trotted across the stage.",
    "You may borrow my bicycle, but the brakes work only on Sundays.",
    "Five hikers crossed the frozen pass with an extra bag of apples.",
    "That recipe calls for 3 eggs, 90 grams of butter and patience.",
    "I would rather take the slow road and see something on the way.",
    "The new bridge was finished a year before the river was moved.",
    "Who left a wax lizard and a pink jigsaw on top of the fridge?",
    "After lunch the children built a city out of cardboard and tape.",
    "His report was short, clear and about an entirely different topic.",
    "Some mornings the fog is so thick that the gulls prefer to walk.",
    "We have 64 chairs for the wedding, and twice as many cousins.",
    "The night shift always leaves a puzzle for the day shift to finish.",
    "Thank you for the lovely scarf, which the cat now sleeps on.",
)
TOPICS = (
    "Describe the way from your door to the nearest shop, or what you can see from where you sit.",
    "Describe a meal that you like, and how to make it.",
)
_LIKENESS = 0.7


def is_attempt(typed: str, sentence: str) -> bool:
    """Typos are fine. Other text is not, because a sentence's keys are kept and must hold nothing private."""
    return SequenceMatcher(None, typed.casefold(), sentence.casefold(), autojunk=False).ratio() >= _LIKENESS


def in_another_script(typed: str) -> bool:
    letters = [character for character in typed if character.isalpha()]
    return 2 * sum(not letter.isascii() for letter in letters) > len(letters)
