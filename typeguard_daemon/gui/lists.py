"""The window's two lists: recent locks, and set-ups."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from typeguard_daemon.choices import Act
from typeguard_daemon.gui import wording
from typeguard_daemon.gui.controls import Controls
from typeguard_daemon.gui.widgets import STRETCH, button, column, row, text
from typeguard_daemon.service.messages.profile import NOT_STORED, DeleteProfile, RemoveSetup

_LISTED = {"lock": "Locked", "would_lock": "Would have locked", "check_passed": "Not locked"}
_MOST_LOCKS = 100
_GUTTER = 18

_ORIGINS = {"vouched": ', by "That was me"', "learning": ", and still learning", "learnt": ", by itself"}


class Table(QTreeWidget):
    def __init__(self, name: str, headings: Sequence[str]) -> None:
        super().__init__()
        self.rows: list[list[str]] = []
        self.setAccessibleName(name)
        self.setHeaderLabels(headings)
        self.setRootIsDecorated(False)
        self.setAlternatingRowColors(True)
        self.setWordWrap(True)
        for section in range(len(headings) - 1):
            self.header().setSectionResizeMode(section, QHeaderView.ResizeMode.ResizeToContents)

    def sizeHintForColumn(self, column: int) -> int:
        return max(super().sizeHintForColumn(column), self.header().sectionSizeHint(column)) + _GUTTER

    def show_rows(self, rows: list[list[str]]) -> None:
        if rows != self.rows:  # Filling it again would lose the selection.
            self.rows = rows
            self.clear()
            self.addTopLevelItems([QTreeWidgetItem(cells) for cells in rows])


class Locks(QWidget):
    def __init__(self, controls: Controls) -> None:
        super().__init__()
        self._controls = controls
        self._events: object = None
        self._heading, self.table = text(), Table("Recent locks", ["When", "What", "Why"])
        self.setLayout(column(self._heading, self.table))
        controls.changed.connect(self._follow)

    def _follow(self) -> None:
        if self._events is self._controls.events:
            return
        self._events = self._controls.events
        locks = [event for event in reversed(self._controls.events) if event["event"] in _LISTED][:_MOST_LOCKS]
        self._heading.setText("Locks are listed for 30 days." if locks else "There are no recent locks to show.")
        self.table.show_rows(
            [
                [
                    wording.moment(datetime.fromisoformat(lock["time"]).timestamp()),
                    _LISTED[lock["event"]],
                    lock["cause"].partition(" (locked with ")[0],
                ]
                for lock in locks
            ]
        )


class Setups(QWidget):
    def __init__(self, controls: Controls) -> None:
        super().__init__()
        self._controls = controls
        self.table = Table("Set-ups", ["Name", "Recognises", "Added"])
        self._remove = button("&Remove…", self._confirm_removal)
        self._add = add = button("&Add a set-up…", partial(controls.open_wizard, "--add"))
        self._again = again = button("Start a&gain…", controls.open_wizard)
        self._erase = button("&Erase my profile…", self._confirm_erasure)
        about = text("A set-up is one desk, camera and keyboard. Typing is judged against the one that it fits best.")
        self._note = text()
        self.setLayout(column(about, self.table, row(add, self._remove, STRETCH, again, self._erase), self._note))
        self.table.itemSelectionChanged.connect(self._follow)
        controls.changed.connect(self._follow)

    def _follow(self) -> None:
        profile = self._controls.profile
        setups = profile["setups"] if profile else []
        self.table.show_rows(
            [
                [
                    setup["name"],
                    " and ".join(setup["channels"]).capitalize(),
                    wording.moment(setup["created"]) + _ORIGINS.get(setup["origin"], ""),
                ]
                for setup in setups
            ]
        )
        connection = self._controls.connection
        may_erase, may_add = not connection.forbids(Act.ERASE), not connection.forbids(Act.ADD_TO_PROFILE)
        self._add.setEnabled(may_add and profile is not None)
        self._again.setEnabled(profile is None or (may_add and may_erase))
        self._remove.setEnabled(may_erase and bool(self.table.selectedItems()) and len(self.table.rows) > 1)
        self._erase.setEnabled(may_erase and bool(connection.status) and not self._controls.awaits_enrolment)
        limited = "" if may_add and may_erase else "Your admin's policy limits changes to your profile. "
        unsaved = "".join(f"“{setup['name']}” is {NOT_STORED}. " for setup in setups if not setup["stored"])
        proof = "A change locks the screen first, for your password." * connection.needs_proof
        self._note.setText(unsaved + limited + proof)
        self._note.setVisible(bool(self._note.text()))

    def _confirm_removal(self) -> None:
        name = self.table.selectedItems()[0].text(0)
        self._controls.erase(RemoveSetup(name), "Remove a set-up", f"Forget how you type at “{name}”?", "Remove")

    def _confirm_erasure(self) -> None:
        question = (
            "Forget how you type, at every set-up, and your face and drawing? TypeGuard will stop protecting you."
        )
        self._controls.erase(DeleteProfile(), "Erase the profile", question, "Erase")
