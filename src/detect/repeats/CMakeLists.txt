oddnote_module(repeats USES core io dsp align notation linalg)
