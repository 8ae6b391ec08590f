oddnote_module(repeats USES core io dsp linalg)
