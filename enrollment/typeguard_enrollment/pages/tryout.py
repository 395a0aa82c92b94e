"""The try-out: the owner, and then perhaps a guest, types against the new set-up. Nothing of either is kept."""

from functools import partial

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.gui import wording
from typeguard_daemon.gui.icons import Tone
from typeguard_daemon.gui.plot import ConfidencePlot
from typeguard_daemon.gui.widgets import Notice, column, text
from typeguard_daemon.service.messages.enrol import BeginTryOut, Progress
from typeguard_enrollment import sentences
from typeguard_enrollment.coaching import Advice
from typeguard_enrollment.field import TypingField
from typeguard_enrollment.page import TypingPage
from typeguard_enrollment.pages.takes import NO_PASTING
from typeguard_enrollment.session import Session

OWNER_KEYS, GUEST_KEYS = 100, 300
_CLOSE_CALL = 0.3
_TRIAL = "The two-day trial, at the last step, lets it learn more before it locks anything."
_UNJUDGED = "TypeGuard could judge none of that, so it may not protect you."
_OWNER = f"Type something new, and watch the confidence. Nothing locks here. {sentences.TOPICS[1]}"
_GUEST = "Let your guest sit as you did and type anything. Nothing about them is kept, and nothing locks."


def owner_verdict(keys: int, judged: int, locks: int, lowest: float, allows_trial: bool = True) -> Advice:
    """`lowest` is the least confidence so far."""
    trial = f" {_TRIAL}" * allows_trial
    if locks:
        mistakes = f"TypeGuard would have locked you out {wording.counted(locks, 'time')}."
        return Tone.WARNING, f"{mistakes}{trial}"
    if not judged and keys >= GUEST_KEYS:
        return Tone.WARNING, _UNJUDGED
    if keys < OWNER_KEYS or not judged:
        return Tone.QUIET, "Keep typing, for two lines or so."
    if lowest < _CLOSE_CALL:
        return Tone.WARNING, f"TypeGuard came close to locking you out.{trial}"
    return Tone.GOOD, f"TypeGuard recognised you through all {keys} keys."


def guest_verdict(keys: int, locked_at: int | None) -> Advice:
    if locked_at is not None:
        return Tone.GOOD, f"TypeGuard would have locked your guest out after {wording.counted(locked_at, 'key')}."
    if keys < GUEST_KEYS:
        return Tone.QUIET, f"Your guest has typed {wording.counted(keys, 'key')}, and would not be locked out yet."
    missed = f"TypeGuard has not told your guest from you in {keys} keys."
    return Tone.WARNING, f"{missed} A camera on both hands, or the strict sensitivity, makes that less likely."


class TryoutPage(TypingPage):
    step = "Try it"
    title = "See it recognise you"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._instruction, self.field = text(), TypingField("Type here", lines=2)
        self.plot, self.verdict = ConfidencePlot(), Notice()
        self._guest = self._owner_done = self._judging = False
        self._locked_at: int | None = None
        self._lowest = 1.0
        self.field.pasted.connect(lambda: self.notice.say(Tone.WARNING, NO_PASTING))
        self.field.entered.connect(lambda: self.field.insertPlainText("\n"))
        self.field.textChanged.connect(self.refresh)
        self.setLayout(column(self._instruction, self.field, self.notice, self.verdict, self.plot))

    @property
    def complete(self) -> bool:
        return self._owner_done

    def enter(self) -> None:
        self._owner_done = False
        self._begin(guest=False)

    def leave(self) -> None:
        self.field.start_afresh()

    def follow(self) -> None:
        self.title = "Your guest's turn" if self._guest else TryoutPage.title
        self._instruction.setText(_GUEST if self._guest else _OWNER)
        self.field.setReadOnly(not self._judging)
        progress = self.session.progress
        attempt, keys = progress["try"] if progress else None, self.field.presses
        if not (self._judging and attempt):
            self.verdict.say(Tone.QUIET, "Learning how you type…") if self.busy else self.verdict.clear()
            return
        if self._locked_at is None:  # A guest who is locked out stays at zero, though trust is restored.
            self.plot.add(attempt["confidence"] if attempt["judged"] else None)
            if attempt["locks"] > len(self.plot.locks_at):
                self.plot.mark_lock()
        if self._guest:
            if attempt["locks"] and self._locked_at is None:
                self._locked_at = keys
            self.verdict.say(*guest_verdict(keys, self._locked_at), ("&My turn again", partial(self._begin, False)))
            return
        self._lowest = min(self._lowest, attempt["confidence"])
        allows_trial = self.session.configuration.allows_trial
        tone, words = owner_verdict(keys, attempt["judged"], attempt["locks"], self._lowest, allows_trial)
        if words == _UNJUDGED:
            words += " Can the camera see both hands move?" if self.session.camera else " Type ordinary words."
        self._owner_done |= tone is not Tone.QUIET
        self.session.owner_was_doubted |= tone is Tone.WARNING
        self.verdict.say(tone, words, ("Let a &guest try", partial(self._begin, True)) if self._owner_done else None)

    def _begin(self, guest: bool) -> None:
        self._guest, self._judging, self._locked_at, self._lowest = guest, False, None, 1.0
        self.field.start_afresh()
        self.field.setFocus()
        self.plot.clear()
        self.set_busy(True)
        self.connection.ask(BeginTryOut(), self._begun, self._not_learnt)

    def _not_learnt(self, error: TypeGuardError) -> None:
        self._offer_to_record_again(Tone.BAD, wording.explained(error))
        self.set_busy(False)

    def _offer_to_record_again(self, tone: Tone, words: str) -> None:
        self.notice.say(tone, words, ("&Record again", partial(self.session.begin_again, "Recording begins again.")))

    def _begun(self, progress: Progress) -> None:
        self.session.see(progress)
        if left_out := progress["left_out"]:
            lines = (f"This set-up goes without your {name}. {why['cause']}." for name, why in left_out.items())
            self._offer_to_record_again(Tone.WARNING, " ".join(lines))
        self.field.start_afresh()
        self._judging = True
        self.set_busy(False)
