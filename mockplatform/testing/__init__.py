"""The typed Python interface to the mock, in this process or on a running server."""

from mockplatform.testing.connection import ControlError
from mockplatform.testing.controls import Controls
from mockplatform.testing.platform import MockPlatform
from mockplatform.testing.records import (
    AddedRun,
    EvaluatorSummary,
    ExperimentHandle,
    Fault,
    LoggedRequest,
    PassRates,
    ResourceHandle,
    RunHandle,
    Trial,
)

__all__ = [
    "AddedRun",
    "ControlError",
    "Controls",
    "EvaluatorSummary",
    "ExperimentHandle",
    "Fault",
    "LoggedRequest",
    "MockPlatform",
    "PassRates",
    "ResourceHandle",
    "RunHandle",
    "Trial",
]
