"""A model that holds only what may be shown. docs/privacy.md says what that guarantees."""
