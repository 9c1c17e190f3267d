"""Settings for every Jupyter program on the server."""

c = get_config()  # noqa: F821 - Jupyter provides it

# By default a kernel publishes its code and output on a TCP port that any account can listen to.
c.KernelManager.transport_encryption = "required"

c.LabApp.extension_manager = "readonly"
c.LanguageServerManager.autodetect = False
