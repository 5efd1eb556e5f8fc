def refresh(reports):
    pass
