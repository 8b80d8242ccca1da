/* The few functions of Python's stable ABI that the bridge calls. Declaring them here lets gpush be
 * built with no Python at hand, and serve every Python 3. The interpreter provides them. */
#pragma once

typedef struct PyObject PyObject;

extern PyObject *PyExc_Exception;

int PyGILState_Ensure(void);
void PyGILState_Release(int state);

void Py_IncRef(PyObject *object);
void Py_DecRef(PyObject *object); /* Accepts NULL. */
PyObject *PyObject_CallObject(PyObject *callable, PyObject *arguments);
PyObject *PyObject_CallFunctionObjArgs(PyObject *callable, ...);
PyObject *PyLong_FromVoidPtr(void *pointer);
long PyLong_AsLong(PyObject *number);

int PyErr_CheckSignals(void);
int PyErr_ExceptionMatches(PyObject *type);
void PyErr_Clear(void);
void PyErr_Fetch(PyObject **type, PyObject **value, PyObject **traceback);
void PyErr_NormalizeException(PyObject **type, PyObject **value, PyObject **traceback);
int PyException_SetTraceback(PyObject *exception, PyObject *traceback);

PyObject *PyCapsule_New(void *pointer, const char *name, void (*destructor)(PyObject *));
int PyCapsule_IsValid(PyObject *capsule, const char *name);
void *PyCapsule_GetPointer(PyObject *capsule, const char *name);
int PyCapsule_SetName(PyObject *capsule, const char *name);
