"""For `quicgap notebooks --open`, in place of the user's configuration, which may turn the token off."""

import os

config = get_config()  # noqa: F821 (Jupyter provides it)
config.IdentityProvider.token = os.environ["JUPYTER_TOKEN"]
