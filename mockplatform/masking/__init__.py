"""Masks credentials, for the journal, recordings and reports. A credential is recognised by its name or its shape."""

from mockplatform.masking.names import MASK
from mockplatform.masking.values import mask_query, mask_secrets, mask_token

__all__ = ["MASK", "mask_query", "mask_secrets", "mask_token"]
