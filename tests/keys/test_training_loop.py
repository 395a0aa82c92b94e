import numpy as np
import pytest

from tests import needs
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.inference import Network

torch = needs.module("torch")

from typeguard_models.training.export import export_onnx  # noqa: E402
from typeguard_models.training.loop import optimise  # noqa: E402


def small_network():
    torch.manual_seed(0)
    return torch.nn.Sequential(torch.nn.Linear(3, 8), torch.nn.Dropout(0.1), torch.nn.Linear(8, 1))


def summing_loss(network, stop_at=None):
    def loss(step):
        if step == stop_at:
            raise KeyboardInterrupt
        rows = torch.randn(16, 3, generator=torch.Generator().manual_seed(step)).to(network[0].weight.device)
        return (network(rows)[:, 0] - rows.sum(1)).square().mean()

    return loss


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("typeguard_models.training.loop._REPORT_EVERY_S", -1)
    unbroken, broken, resumed = small_network(), small_network(), small_network()
    optimise(unbroken, summing_loss(unbroken), 10, tmp_path / "unbroken.pt")
    with pytest.raises(KeyboardInterrupt):
        optimise(broken, summing_loss(broken, stop_at=6), 10, tmp_path / "broken.pt")
    optimise(resumed, summing_loss(resumed, stop_at=5), 10, tmp_path / "broken.pt")
    assert torch.equal(unbroken[0].weight, resumed[0].weight)
    assert not torch.equal(unbroken[0].weight, small_network()[0].weight)


def test_a_run_that_diverges_saves_nothing(tmp_path):
    network = small_network()
    with pytest.raises(TypeGuardError, match="diverged"):
        optimise(network, lambda step: summing_loss(network)(step) * np.inf, 3, tmp_path / "run.pt")
    assert not (tmp_path / "run.pt").exists()


def test_muon_lowers_the_loss(tmp_path):
    network = small_network()
    loss, matrices = summing_loss(network), [network[0].weight, network[2].weight]
    before = loss(0).item()
    optimise(network, loss, 60, tmp_path / "run.pt", learning_rate=0.05, muon=matrices)
    assert loss(0).item() < before / 10


def test_a_damaged_checkpoint_is_named(tmp_path):
    (tmp_path / "run.pt").write_bytes(b"half a file")
    network = small_network()
    with pytest.raises(TypeGuardError, match=r"run\.pt is damaged"):
        optimise(network, summing_loss(network), 1, tmp_path / "run.pt")


def test_an_export_takes_any_batch_and_holds_no_source_paths(tmp_path):
    network, rows = small_network(), torch.randn(5, 3)
    export_onnx(network, {"rows": rows[:2]}, ["sum"], tmp_path / "small.onnx")
    np.testing.assert_allclose(Network(tmp_path / "small.onnx")(rows.numpy())[0], network(rows).detach(), atol=1e-5)
    assert b".py" not in (tmp_path / "small.onnx").read_bytes()
