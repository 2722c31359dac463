"""In a checkout, makes `proofkit.proofs` stand for the folder proofs/. A wheel has the folder itself."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parents[1] / "proofs")]
