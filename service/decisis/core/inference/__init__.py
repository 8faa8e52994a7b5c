"""The pretrained models that Decisis runs itself, on ONNX Runtime."""

import os

# ONNX Runtime makes a device id and reports to Microsoft as it is imported, and only this variable prevents that.
# Whatever loads a model imports this package first, and child processes inherit the variables.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
