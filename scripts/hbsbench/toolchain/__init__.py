"""The C side of the project: building it, compiling plug-ins and driving the worker."""
