"""A dialog that asks the owner to agree to something."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from typeguard_daemon.gui.widgets import STRETCH, column, text

_CHARACTERS_WIDE = 56


class Confirmation(QDialog):
    """Not a QMessageBox, whose size is fixed: GNOME on Wayland shrinks such a window, and cuts off its text."""

    def __init__(self, parent: QWidget, title: str, question: str, yes: str, no: str) -> None:
        super().__init__(parent, modal=True)
        self.setWindowTitle(title)
        self.setAccessibleDescription(question)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        words, buttons = text(question), QDialogButtonBox()
        words.setMinimumWidth(self.fontMetrics().averageCharWidth() * _CHARACTERS_WIDE)
        buttons.addButton(yes, QDialogButtonBox.ButtonRole.AcceptRole)
        refusal = buttons.addButton(no, QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(words, STRETCH, buttons))
        self.setContentsMargins(20, 16, 20, 16)
        refusal.setDefault(True)
        refusal.setFocus()


def confirm(
    parent: QWidget, title: str, question: str, yes: str, no: str, then: Callable[[bool], object]
) -> Confirmation:
    """Returns at once. Enter, Space and Escape say no. The labels have no mnemonic, which would work without Alt."""
    dialog = Confirmation(parent, title, question, yes, no)
    dialog.finished.connect(lambda result: then(result == QDialog.DialogCode.Accepted))
    dialog.show()
    return dialog
